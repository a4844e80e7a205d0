package dev.headgate.internal.monitoring;

import dev.headgate.fleet.Overview.Capacity;
import dev.headgate.internal.engine.Occupancy;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** How each adaptive rule stood at the end of each of the last periods. */
final class Occupancies {
    private static final int MOST_RULES = 20;

    private volatile List<Capacity> charts = List.of();

    /** To be called by one thread. */
    void endPeriod(Map<String, Supplier<Optional<Occupancy>>> readers) {
        charts = readers.entrySet().stream()
                .flatMap(rule -> rule.getValue().get().map(now -> extended(rule.getKey(), now)).stream())
                .filter(chart -> weight(chart) > 0)
                .sorted(Comparator.comparingLong(Occupancies::weight).reversed().thenComparing(Capacity::rule))
                .limit(MOST_RULES)
                .toList();
    }

    private Capacity extended(String rule, Occupancy now) {
        Capacity before = charts.stream()
                .filter(chart -> chart.rule().equals(rule))
                .findAny()
                .orElse(new Capacity(rule, List.of(), List.of()));
        return chart(rule, period -> period == Traffic.PERIODS - 1 ? now : at(before, period + 1));
    }

    /** Rules that have set a limit come first, and then the busiest. */
    private static long weight(Capacity chart) {
        boolean limited = chart.limit().stream().anyMatch(limit -> limit >= 0);
        return chart.inFlight().stream().reduce(limited ? Long.MAX_VALUE / 2 : 0, Long::sum);
    }

    List<Capacity> charts() {
        return charts;
    }

    /** The same chart, so many periods later. */
    static Capacity shifted(Capacity chart, int periods) {
        return chart(chart.rule(), period -> at(chart, period + periods));
    }

    static Capacity sum(Capacity one, Capacity other) {
        return chart(one.rule(), period -> at(one, period).plus(at(other, period)));
    }

    private static Occupancy at(Capacity chart, int period) {
        return period < Math.min(chart.inFlight().size(), chart.limit().size())
                ? new Occupancy(chart.inFlight().get(period), chart.limit().get(period))
                : Occupancy.NONE;
    }

    private static Capacity chart(String rule, IntFunction<Occupancy> byPeriod) {
        List<Occupancy> periods =
                IntStream.range(0, Traffic.PERIODS).mapToObj(byPeriod).toList();
        return new Capacity(
                rule,
                periods.stream().map(Occupancy::inFlight).toList(),
                periods.stream().map(Occupancy::limit).toList());
    }
}
