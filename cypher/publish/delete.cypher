// Deletes entries of lists. $places has a map for each user, whose keys are the items' element ids.
// :param {name: 'auto', elements: [], places: []}
UNWIND range(0, size($elements) - 1) AS row
MATCH (u)
WHERE elementId(u) = $elements[row]
MATCH (u)-[r:RECOMMENDED]->(i)
WITH r, $places[row][elementId(i)] AS n
WHERE n IS NOT NULL AND r.method = $name
DELETE r
