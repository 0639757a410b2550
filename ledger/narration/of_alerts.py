"""Alerts in words."""

from engine.money import Currency
from engine.streams.alerts import Alert, AlertEvent, AlertRaised, Kind

_SAID: dict[Kind, str] = {
    "large-win": "{who} is {amount} up on this visit.",
    "large-loss": "{who} is {amount} down on this visit.",
    "large-cash": "{who} is past the large-cash threshold today.",
    "left-with-marker": "{who} left{chips}, owing {amount}.",
    "excluded-patron": "{who} was excluded while seated, and cannot bet.",
    "turned-away": "{who} is excluded, and was turned away.",
    "excluded-twin": "{who} has the name and the birth date of {of}, who is excluded.",
    "low-tray": "The tray is running low.",
    "shortage": "The {of} is {amount} short.",
    "flag": "{who} flagged round {of} for a boss.",
    "waiting-slip": "{of} waits for {who}.",
    "break-due": "{who} is due for a break.",
}


def of_an_alert(alert: Alert, currency: Currency) -> str:
    chips = "" if alert.chips is None else f" with {currency.show(alert.chips)}"
    return _SAID[alert.kind].format(who=alert.who, of=alert.of, amount=currency.show(alert.amount or 0), chips=chips)


def of_alerts(event: AlertEvent, currency: Currency) -> str:
    said = (f"{event.alert.table}: " if event.alert.table else "") + of_an_alert(event.alert, currency)
    if isinstance(event, AlertRaised):
        return f"Alert. {said}"
    return f"Alert {event.number} is answered. {said}" + (f" Done: {event.note}" if event.note else "")
