"""What the way of asking changes, for the map and for any questionnaire."""
