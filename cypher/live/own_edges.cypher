// Each user's edges, as [other end, type, whether it leaves the user, value, time, flags].
// The flags are those of a trust edge's other end, unless they are simply false.
// :param {ids: ['1', 1]}
RETURN COLLECT {
  MATCH (u:User)
  WHERE u.id IN $ids
  RETURN {
    user: u.id,
    ratings: COLLECT { MATCH (u)-[r:RATED]-(i:Item) RETURN [i.id, type(r), startNode(r) = u, r.rating, r.time, null] },
    trust: COLLECT {
      MATCH (u)-[t:TRUSTS]-(v:User)
      WITH u, t, v, CASE WHEN v.private <> false OR v.banned <> false THEN [v.private, v.banned] END AS flags
      RETURN [v.id, type(t), startNode(t) = u, t.weight, null, flags]
    },
    blocks: COLLECT { MATCH (u)-[b:BLOCKS]-(v:User) RETURN [v.id, type(b), startNode(b) = u, null, null, null] }
  }
} AS found
