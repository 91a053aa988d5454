"""Running jobs, and scheduling them on threads or on Celery."""
