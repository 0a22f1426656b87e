// How much the graph holds. With one end of each edge left open, Neo4j answers from its count store.
CALL () { MATCH (u:User) RETURN count(u) AS users }
CALL () { MATCH (i:Item) RETURN count(i) AS items }
CALL () { MATCH ()-[r:RATED]->(:Item) RETURN count(r) AS ratings }
CALL () { MATCH ()-[t:TRUSTS]->(:User) RETURN count(t) AS trusts }
RETURN users, items, ratings, trusts
