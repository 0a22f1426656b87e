// Locks these users against other loads, and returns their trust statements. NaN means no value.
// The target's id is tested after a WITH, or the planner may scan its index once for each user.
// :param {sources: []}
UNWIND range(0, size($sources) - 1) AS row
MATCH (u:User {id: $sources[row]})
SET u.id = $sources[row]
WITH row, u
MATCH (u)-[r:TRUSTS]->(v:User)
WITH row, r, v.id AS target
WHERE target IS :: STRING NOT NULL
RETURN collect(row) AS rows,
       collect(target) AS targets,
       collect(elementId(r)) AS edges,
       collect(coalesce(toFloatOrNull(r.weight), NaN)) AS values,
       collect(NaN) AS times
