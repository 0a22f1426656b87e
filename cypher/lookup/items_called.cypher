// Two items whose id or title is some text in any letter case, among a bounded number. None is hidden.
// :param {text: 'Dune', among: 100000}
MATCH (i:Item)
WITH i LIMIT $among
WITH i
WHERE toLower($text) IN [toLower(toStringOrNull(i.id)), toLower(toStringOrNull(i.title))]
  AND i.id IS NOT NULL AND NOT coalesce(toBooleanOrNull(i.hidden), false)
RETURN i.id AS id
LIMIT 2
