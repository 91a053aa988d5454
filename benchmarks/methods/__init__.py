"""What each method adds and costs, with those that are not in the product kept for comparison."""
