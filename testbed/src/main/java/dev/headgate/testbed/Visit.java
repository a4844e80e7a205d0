package dev.headgate.testbed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Pattern;

/**
 * One client's requests in a trace of real traffic.
 *
 * @param client the visit's place in the trace, from 0; it seeds the start and the route
 * @param seconds when each request is sent, in order, since the start of the replay
 */
public record Visit(int client, List<Double> seconds) {
    /** The window of the rules that visits are judged by. */
    public static final int WINDOW_SECONDS = 60;

    private static final int REGIONS = 5;
    private static final Pattern MILLIS = Pattern.compile("\\d{1,12}(\\.\\d+)?");

    /** A hair short, so that a request exactly one window old is out of it however its shift was rounded. */
    private static final double OLDEST_SECONDS = WINDOW_SECONDS - 1e-9;

    public Visit {
        seconds = List.copyOf(seconds);
    }

    /**
     * Reads one visit from each line that is not blank: its request times, in milliseconds from its first. Each visit
     * starts at a seeded time within {@code spreadSeconds}.
     *
     * @throws IllegalArgumentException if a line holds anything else, or the file holds no visit
     */
    public static List<Visit> read(Path file, double spreadSeconds) {
        List<String> lines = lines(file);
        var starts = new SplittableRandom(-1);
        var visits = new ArrayList<Visit>();
        for (int i = 0; i < lines.size(); i++) {
            if (!lines.get(i).isBlank()) {
                double start = spreadSeconds * starts.nextDouble();
                visits.add(new Visit(visits.size(), parse(lines.get(i), start, file + ":" + (i + 1))));
            }
        }
        if (visits.isEmpty()) {
            throw new IllegalArgumentException(file + ": holds no visit");
        }
        return List.copyOf(visits);
    }

    private static List<String> lines(Path file) {
        try {
            // Every byte decodes, so that a stray one is reported with its line.
            return Files.readAllLines(file, ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(file + ": cannot be read (" + e + ")", e);
        }
    }

    private static List<Double> parse(String line, double start, String place) {
        var seconds = new ArrayList<Double>();
        double previous = 0;
        for (String word : line.strip().split("\\s+", -1)) {
            if (!MILLIS.matcher(word).matches()) {
                throw new IllegalArgumentException("%s: '%.40s' is not a time in milliseconds".formatted(place, word));
            }
            double millis = Double.parseDouble(word);
            if (seconds.isEmpty() ? millis != 0 : millis < previous) {
                throw new IllegalArgumentException(place + ": times must start at 0 and never fall, but got " + word);
            }
            seconds.add(start + millis / 1_000);
            previous = millis;
        }
        return seconds;
    }

    /**
     * The node that gets a request, where node n is in region n % 5. A visit stays in one region: on its first node if
     * {@code sticky}, and otherwise round robin from there.
     */
    public int node(int request, int nodes, boolean sticky) {
        var route = new SplittableRandom(client);
        int region = route.nextInt(Math.min(nodes, REGIONS));
        int nodesInRegion = (nodes - region + REGIONS - 1) / REGIONS;
        int first = route.nextInt(nodesInRegion);
        return region + REGIONS * (sticky ? first : (first + request) % nodesInRegion);
    }

    /**
     * Whether the client, counting this request, has sent at most 90% of {@code limit} in the last 60 s. To refuse such
     * a request is a false refusal.
     */
    public boolean within(int request, int limit) {
        int oldest = request;
        while (oldest > 0 && seconds.get(request) - seconds.get(oldest - 1) < OLDEST_SECONDS) {
            oldest--;
        }
        return 10L * (request - oldest + 1) <= 9L * limit;
    }
}
