"""How often search finds the sentence that answers a query. assets/queries has the queries."""
