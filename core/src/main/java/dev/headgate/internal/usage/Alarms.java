package dev.headgate.internal.usage;

import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** What puts usage at risk, or has lost some: the latest word on each subject, for the node's health and the log. */
public final class Alarms {
    private static final System.Logger LOG = System.getLogger(Alarms.class.getName());
    private static final long QUIET_NANOS = 60_000_000_000L;

    private record LastAlarm(String text, long loggedAt) {}

    private final Map<String, LastAlarm> bySubject = new ConcurrentSkipListMap<>();

    /** Logs a subject at most once a minute. */
    public void raise(String subject, String text, long now) {
        LastAlarm last = bySubject.get(subject);
        boolean quiet = last != null && now - last.loggedAt < QUIET_NANOS;
        bySubject.put(subject, new LastAlarm(text, last != null && quiet ? last.loggedAt : now));
        if (!quiet) {
            LOG.log(Level.WARNING, text);
        }
    }

    public void clear(String subject) {
        bySubject.remove(subject);
    }

    public List<String> all() {
        return bySubject.values().stream().map(LastAlarm::text).toList();
    }
}
