package dev.headgate.internal.monitoring;

import dev.headgate.fleet.Overview.Series;
import dev.headgate.fleet.Overview.Trial;
import dev.headgate.internal.engine.Tally;
import dev.headgate.internal.rule.Cohort;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Each rule's decisions by period, and since the rules last changed. All of it is read off the tallies. */
final class Traffic {
    static final int PERIODS = 60;

    private static final int MOST_RULES = 100;

    private record Counts(long allowed, long rejected) {
        static final Counts NONE = new Counts(0, 0);

        static Counts of(Tally tally) {
            return new Counts(tally.allowed(), tally.count(Tally.Event.REJECTED) + tally.count(Tally.Event.SHADOWED));
        }

        /** Its part of the requests, each of which counts once however many rules it meets. */
        static Counts ofRequests(Tally tally) {
            return new Counts(tally.requestsAllowed(), tally.count(Tally.Event.REJECTED));
        }

        Counts plus(Counts other) {
            return new Counts(allowed + other.allowed, rejected + other.rejected);
        }

        Counts since(Counts earlier) {
            return new Counts(allowed - earlier.allowed, rejected - earlier.rejected);
        }

        long sum() {
            return allowed + rejected;
        }
    }

    private static final class Track {
        final Tally tally;
        final Counts[] periods = new Counts[PERIODS];
        Counts atPeriodStart = Counts.NONE;
        Counts atChange = Counts.NONE;
        Counts requests = Counts.NONE;
        long sum;

        Track(Tally tally) {
            this.tally = tally;
            Arrays.fill(periods, Counts.NONE);
        }

        /** Returns its part of the period's requests. */
        Counts endPeriod() {
            Counts now = Counts.of(tally);
            Counts period = now.since(atPeriodStart);
            atPeriodStart = now;
            sum += period.sum() - periods[0].sum();
            push(periods, period);
            Counts before = requests;
            requests = Counts.ofRequests(tally);
            return requests.since(before);
        }
    }

    private final Map<String, Track> tracks = new HashMap<>();
    private final Counts[] requests = Collections.nCopies(PERIODS, Counts.NONE).toArray(Counts[]::new);

    private static void push(Counts[] periods, Counts latest) {
        System.arraycopy(periods, 1, periods, 0, PERIODS - 1);
        periods[PERIODS - 1] = latest.sum() == 0 ? Counts.NONE : latest;
    }

    private static Series seriesOf(String rule, Counts[] periods) {
        return new Series(
                rule,
                Arrays.stream(periods).map(Counts::allowed).toList(),
                Arrays.stream(periods).map(Counts::rejected).toList());
    }

    /** A rule that is gone stays for as long as it has traffic to show. */
    private void follow(List<Tally> inForce) {
        Set<Tally> kept = new HashSet<>(inForce);
        tracks.values().removeIf(track -> track.sum == 0 && !kept.contains(track.tally));
        inForce.forEach(tally -> tracks.compute(
                tally.rule(), (rule, known) -> known != null && known.tally == tally ? known : new Track(tally)));
    }

    synchronized void endPeriod(List<Tally> inForce) {
        follow(inForce);
        Counts period = tracks.values().stream().map(Track::endPeriod).reduce(Counts.NONE, Counts::plus);
        // A request may pass one chain in this period, and be refused by another in the next.
        push(requests, new Counts(Math.max(0, period.allowed()), period.rejected()));
    }

    synchronized void rulesChanged(List<Tally> inForce) {
        follow(inForce);
        tracks.values().forEach(track -> track.atChange = Counts.of(track.tally));
    }

    synchronized long inLastPeriod(String rule) {
        Track track = tracks.get(rule);
        return track == null ? 0 : track.periods[PERIODS - 1].sum();
    }

    synchronized Series requests() {
        return seriesOf("", requests);
    }

    /** Of the busiest rules. */
    synchronized List<Series> series() {
        return tracks.values().stream()
                .filter(track -> track.sum > 0)
                .sorted(Comparator.comparingLong(track -> -track.sum))
                .limit(MOST_RULES)
                .map(track -> seriesOf(track.tally.rule(), track.periods))
                .toList();
    }

    synchronized Trial trial(String rule) {
        Counts canary = sinceChange(rule + Cohort.CANARY_SUFFIX);
        Counts rest = sinceChange(rule);
        return new Trial(rule, canary.allowed(), canary.rejected(), rest.allowed(), rest.rejected());
    }

    private Counts sinceChange(String label) {
        Track track = tracks.get(label);
        return track == null ? Counts.NONE : Counts.of(track.tally).since(track.atChange);
    }
}
