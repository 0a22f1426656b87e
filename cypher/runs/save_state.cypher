// Stores how much each item is liked, and which items may be listed, for segments and live reads.
// :param {name: 'auto', columns: {}}
MERGE (state:GraphrecState {run: $name})
SET state += $columns
