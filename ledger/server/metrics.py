"""What Prometheus reads. Labels come from the routes and the refusal codes, never from what was sent."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    def __init__(self) -> None:
        registry = self.registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("pitbook_requests", "Requests answered.", ["route", "outcome"], registry=registry)
        self.seconds = Histogram("pitbook_request_seconds", "Time to answer.", ["route"], registry=registry)
        self.grouped = Histogram(
            "pitbook_commands_in_a_commit", "How many shared one sync.", buckets=(1, 2, 4, 16, 64), registry=registry
        )
        self.streams = Gauge("pitbook_streams", "Open streams.", registry=registry)
        self.position = Gauge("pitbook_log_position", "The position of the newest entry.", registry=registry)
