"""Reading the clusters off a trained map."""
