// The items that a run's lists are limited to, as compressed JSON.
// :param {name: 'auto'}
MATCH (state:GraphrecState {run: $name})
WHERE state.candidates IS NOT NULL
RETURN state.candidates AS candidates
