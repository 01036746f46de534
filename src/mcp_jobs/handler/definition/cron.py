"""The times of `cron="0 3 * * *", tz="Europe/Berlin"`."""

import time
from datetime import datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError


class Cron:
    def __init__(self, expression: str, zone: str) -> None:
        self.expression, self.zone = expression, zone
        try:
            self._zone = ZoneInfo(zone)
        except (ZoneInfoNotFoundError, ValueError, TypeError, OSError):
            raise ValueError(f'`tz` is the name of a time zone, such as "Europe/Berlin"; got {zone!r}.') from None
        try:
            self.after(time.time())
        except (CronSimError, StopIteration, AttributeError) as error:
            reason = error if isinstance(error, CronSimError) else "It names no time to come"
            raise ValueError(
                f'`cron` is minute, hour, day, month and weekday, such as "0 3 * * *"; got {expression!r}. {reason}.'
            ) from None

    def after(self, moment: float) -> float:
        times = map(datetime.timestamp, CronSim(self.expression, datetime.fromtimestamp(moment, self._zone)))
        return next(at for at in times if at > moment)  # in an hour that repeats, the first may be behind us
