"""Essays: whether a model writes what it says in closed answers."""
