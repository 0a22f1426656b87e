// Two users whose id or name is some text in any letter case, among a bounded number. None is private.
// :param {text: 'Ana', among: 100000}
MATCH (u:User)
WITH u LIMIT $among
WITH u
WHERE toLower($text) IN [toLower(toStringOrNull(u.id)), toLower(toStringOrNull(u.name))]
  AND u.id IS NOT NULL AND NOT coalesce(toBooleanOrNull(u.private), false)
RETURN u.id AS id
LIMIT 2
