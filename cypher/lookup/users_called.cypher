// A few users whose id or name is some text, or has it as its first words, in any letter case. None is private.
// :param {text: 'Ana', among: 100000}
MATCH (u:User)
WITH u LIMIT $among
WITH u, [toLower(toStringOrNull(u.id)), toLower(toStringOrNull(u.name))] AS words, toLower($text) AS text
WHERE any(word IN words WHERE word = text OR word STARTS WITH text + ' ')
  AND u.id IS NOT NULL AND NOT coalesce(toBooleanOrNull(u.private), false)
RETURN u.id AS id
ORDER BY coalesce(text IN words, false) DESC, id
LIMIT 3
