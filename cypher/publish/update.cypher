// Changes entries of lists in place. Neighbours come with no ranks and no sources.
// $places has a map for each user, from an item's element id to its place in the other lists.
// :param {name: 'auto', elements: [], places: [], scores: [], ranks: [], sources: []}
UNWIND range(0, size($elements) - 1) AS row
MATCH (u)
WHERE elementId(u) = $elements[row]
MATCH (u)-[r:RECOMMENDED]->(i)
WITH r, $places[row][elementId(i)] AS n
WHERE n IS NOT NULL AND r.method = $name
SET r.score = $scores[n], r.rank = $ranks[n], r.source = $sources[n]
