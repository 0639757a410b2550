"""The door for browsers. Each page is the service's queries, and each form one of its commands."""
