package dev.headgate.simulation;

import dev.headgate.testbed.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.logging.Level;
import java.util.logging.Logger;

/** {@code faults [FIRST_SEED [RUNS]]}, {@code matrix [standard|near|hasty SECONDS NODES,... LIMITS,...]},
 * {@code visits FILE}, {@code tokens FILE} or {@code plots}. */
public final class Simulate {
    private static final Logger NODE_LOG = Logger.getLogger("dev.headgate.internal.share");

    private Simulate() {}

    public static void main(String[] args) throws IOException {
        NODE_LOG.setLevel(Level.OFF);
        boolean kept = true;
        try (VirtualRedis redis = new VirtualRedis()) {
            switch (args[0]) {
                case "faults" -> kept = faults(redis, number(args, 1, 1), number(args, 2, args.length > 1 ? 1 : 2_000));
                case "matrix" -> kept = args.length > 1 ? oneTable(redis, args) : matrix(redis);
                case "visits" -> kept = Visits.print(redis, Path.of(args[1]));
                case "tokens" -> kept = Completions.print(redis, Path.of(args[1]));
                case "plots" -> Plots.draw(redis, Path.of("docs"));
                default -> throw new IllegalArgumentException("Unknown simulation: " + args[0]);
            }
        }
        System.exit(kept ? 0 : 1);
    }

    private static long number(String[] args, int index, long otherwise) {
        return index < args.length ? Long.parseLong(args[index]) : otherwise;
    }

    private static boolean faults(VirtualRedis redis, long firstSeed, long runs) {
        long failed = 0;
        long unserved = 0;
        long owed = 0;
        long refused = 0;
        long strict = 0;
        long judged = 0;
        for (long seed = firstSeed; seed < firstSeed + runs; seed++) {
            FaultRun.Result result = FaultRun.run(redis, seed);
            strict += result.strict();
            judged += result.judged();
            owed += result.owed();
            refused += result.falseRefusals().size();
            if (!result.violations().isEmpty()) {
                failed++;
                System.out.println("seed " + seed + ": " + result.violations() + " in " + result.story());
            }
            if (!result.falseRefusals().isEmpty()) {
                unserved++;
                System.out.println(
                        "seed " + seed + ": " + result.falseRefusals().size() + " false, first "
                                + result.falseRefusals().get(0) + " in " + result.story());
            }
        }
        new Table(
                        "Seeded fault runs",
                        "runs",
                        "with a broken ceiling",
                        "admissions judged",
                        "by the strict ceiling",
                        "with a false refusal",
                        "requests within 90%",
                        "refused")
                .row(runs, failed, judged, strict, unserved, owed, refused)
                .print();
        return failed + unserved == 0;
    }

    private static boolean matrix(VirtualRedis redis) {
        boolean kept = true;
        for (Duration window : Matrix.WINDOWS) {
            // Days on a hundred nodes take too long.
            List<Integer> fleets = window.toDays() > 0 ? List.of(5, 20) : Matrix.NODES;
            kept &= Matrix.print(redis, Matrix.Fleet.STANDARD, window, fleets, Matrix.LIMITS);
        }
        for (Matrix.Fleet fleet : List.of(Matrix.Fleet.NEAR, Matrix.Fleet.HASTY)) {
            kept &= Matrix.print(redis, fleet, Duration.ofMinutes(1), List.of(5, 20), Matrix.LIMITS);
        }
        return kept;
    }

    private static boolean oneTable(VirtualRedis redis, String[] args) {
        Duration window = Duration.ofSeconds(Long.parseLong(args[2]));
        return Matrix.print(
                redis,
                Matrix.Fleet.valueOf(args[1].toUpperCase(Locale.ROOT)),
                window,
                numbers(args[3]),
                numbers(args[4]));
    }

    private static List<Integer> numbers(String list) {
        return Arrays.stream(list.split(",")).map(Integer::valueOf).toList();
    }
}
