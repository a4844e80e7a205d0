package dev.headgate.internal.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.headgate.internal.share.Marks;
import dev.headgate.internal.window.Digests;
import dev.headgate.time.Clock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The marks of the rules that a node counts alone. With a directory they outlast a restart, as lines of a
 * name's digest and its period's end. The file is added to, and written anew once most of it is out of date.
 */
final class OwnMarks implements Marks {
    /** The 1 is the version of the stored format. */
    private static final String FILE = "thresholds-1.txt";

    private static final int DIGEST_BYTES = 12;
    private static final Pattern LINE = Pattern.compile("([\\w-]{16}) (\\d{1,18})");
    private static final int SPARE_LINES = 1_000;
    private static final long PRUNE_MILLIS = 10_000;

    private final @Nullable Path directory;
    private final Clock clock;
    private final long most;
    private final Map<String, Long> ends = new HashMap<>();
    private boolean loaded;
    private boolean warned;
    private long lines;
    private long pruneAt;

    OwnMarks(@Nullable Path directory, Clock clock, long most) {
        this.directory = directory;
        this.clock = clock;
        this.most = most;
    }

    @Override
    public synchronized CompletableFuture<List<Long>> take(List<ThresholdMark> marks) {
        long now = clock.epochMillis();
        if (!loaded) {
            loaded = true;
            onDisk(this::load);
        }
        if (now >= pruneAt) {
            pruneAt = now + PRUNE_MILLIS;
            ends.values().removeIf(end -> end + GRACE_MILLIS <= now);
        }
        List<Long> answers = new ArrayList<>();
        StringBuilder news = new StringBuilder();
        for (ThresholdMark mark : marks) {
            String name = Digests.of(mark.name(), DIGEST_BYTES);
            Long end = ends.get(name);
            if (end != null && now + mark.withinMillis() < end) {
                answers.add(Math.max(1, end - now));
            } else if (end == null && ends.size() >= most) {
                answers.add(NO_ROOM);
            } else {
                ends.put(name, now + mark.endMillis());
                // The line break comes first, so that a line which a crash has cut short spoils no other.
                news.append('\n').append(name).append(' ').append(now + mark.endMillis());
                lines++;
                answers.add(TAKEN);
            }
        }
        if (!news.isEmpty()) {
            onDisk(file -> save(file, news));
        }
        return CompletableFuture.completedFuture(answers);
    }

    private void load(Path file) throws IOException {
        if (Files.exists(file)) {
            try (Stream<String> stored = Files.lines(file, ISO_8859_1)) {
                stored.map(LINE::matcher).filter(Matcher::matches).forEach(line -> {
                    ends.merge(line.group(1), Long.valueOf(line.group(2)), Math::max);
                    lines++;
                });
            }
        }
    }

    private void save(Path file, CharSequence news) throws IOException {
        Files.createDirectories(file.getParent());
        if (lines < 2L * ends.size() + SPARE_LINES) {
            Files.writeString(file, news, CREATE, APPEND);
            return;
        }
        Iterable<String> all = () -> ends.entrySet().stream()
                .map(mark -> mark.getKey() + ' ' + mark.getValue())
                .iterator();
        Files.move(Files.write(file.resolveSibling(FILE + ".new"), all), file, ATOMIC_MOVE);
        lines = ends.size();
    }

    private interface FileWork {
        void on(Path file) throws IOException;
    }

    /** A disk that fails must not silence the listeners. */
    private void onDisk(FileWork work) {
        try {
            if (directory != null) {
                work.on(directory.resolve(FILE));
            }
        } catch (IOException | UncheckedIOException e) {
            System.getLogger(OwnMarks.class.getName())
                    .log(warned ? Level.DEBUG : Level.WARNING, "Thresholds may be told again after a restart: " + e);
            warned = true;
        }
    }
}
