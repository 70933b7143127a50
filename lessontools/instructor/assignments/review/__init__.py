"""Review by people: grouping answers, the review page, and the decisions that it saves."""
