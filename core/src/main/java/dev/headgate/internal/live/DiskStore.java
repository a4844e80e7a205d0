package dev.headgate.internal.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.headgate.internal.live.BlockChange.Written;
import dev.headgate.live.AuditEntry;
import dev.headgate.live.Release;
import dev.headgate.live.StoreException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The store of a node without Redis: a directory, made at the first change, with a file for each release. */
final class DiskStore implements Store {
    private static final Pattern RELEASE = Pattern.compile("release-(\\d{1,18})\\.json");
    private static final String AUDIT = "audit.jsonl";
    private static final String BLOCKS = "blocks.jsonl";

    private interface Work<T> {
        T in(Path directory) throws IOException;
    }

    private final @Nullable Path directory;

    /** With no directory, the store is empty and refuses every change. */
    DiskStore(@Nullable Path directory) {
        this.directory = directory;
    }

    @Override
    public CompletableFuture<Boolean> commit(long latestStamp, Release release, AuditEntry entry) {
        return attempt(root -> {
            try (FileChannel log = lockedLog(root)) {
                List<Long> versions = versions(root);
                long stored = versions.isEmpty()
                        ? 0
                        : Json.read(Files.readString(file(root, versions.get(0))), Release.class)
                                .stamp();
                if (stored != latestStamp) {
                    return false;
                }
                write(file(root, release.version()), Json.write(release), log, entry);
                for (long old : versions.stream().skip(KEPT_RELEASES - 1).toList()) {
                    Files.delete(file(root, old));
                }
                return true;
            }
        });
    }

    @Override
    public CompletableFuture<Boolean> commit(BlockChange change, AuditEntry entry) {
        return attempt(root -> {
            try (FileChannel log = lockedLog(root)) {
                List<String> stored = markAndRows(root);
                if (!stored.get(0).equals(change.base())) {
                    return false;
                }
                Set<String> replaced = new HashSet<>(change.dropped());
                change.rows().forEach(row -> replaced.add(row.id()));
                StringJoiner lines = new StringJoiner("\n").add(change.mark());
                stored.stream()
                        .skip(1)
                        .filter(line -> Json.readAll(List.of(line), Written.class).stream()
                                .noneMatch(row -> replaced.contains(row.id())))
                        .forEach(lines::add);
                change.rows().forEach(row -> lines.add(Json.write(row)));
                write(root.resolve(BLOCKS), lines.toString(), log, entry);
                return true;
            }
        });
    }

    @Override
    public CompletableFuture<List<String>> blocks(String knownMark) {
        return read(DiskStore::markAndRows).thenApply(lines -> lines.isEmpty() ? List.of("") : lines);
    }

    @Override
    public CompletableFuture<Void> append(AuditEntry entry) {
        return attempt(root -> {
                    try (FileChannel log = lockedLog(root)) {
                        append(log, entry);
                    }
                    return true;
                })
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<List<String>> releases(long before, int limit) {
        return read(root -> {
            List<String> releases = new ArrayList<>();
            for (long version : versions(root)) {
                if (version < before && releases.size() < limit) {
                    releases.add(Files.readString(file(root, version)));
                }
            }
            return releases;
        });
    }

    @Override
    public CompletableFuture<List<String>> audit(int skip, int limit) {
        return read(root -> {
            Path log = root.resolve(AUDIT);
            String text = Files.exists(log) ? new String(Files.readAllBytes(log), UTF_8) : "";
            List<String> lines = new ArrayList<>(text.lines().toList());
            Collections.reverse(lines);
            // A torn line is not counted, or the page that holds it would seem to be the last.
            return lines.stream()
                    .filter(line ->
                            !Json.readAll(List.of(line), AuditEntry.class).isEmpty())
                    .skip(skip)
                    .limit(limit)
                    .toList();
        });
    }

    private static List<String> markAndRows(Path root) throws IOException {
        Path file = root.resolve(BLOCKS);
        return Files.exists(file) && Files.size(file) > 0 ? Files.readAllLines(file) : List.of("");
    }

    /** The entry comes first: a crash in between must not leave a change that the log lacks. */
    private static void write(Path file, String text, FileChannel log, AuditEntry entry) throws IOException {
        Path draft = file.resolveSibling("draft.tmp");
        Files.write(draft, (text + "\n").getBytes(UTF_8), CREATE, TRUNCATE_EXISTING, WRITE, SYNC);
        append(log, entry);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** The lock keeps out another process on the same directory, and ends with the channel. */
    private static FileChannel lockedLog(Path root) throws IOException {
        FileChannel log = FileChannel.open(Files.createDirectories(root).resolve(AUDIT), CREATE, READ, WRITE, SYNC);
        try {
            log.lock();
            return log;
        } catch (IOException | RuntimeException e) {
            log.close();
            throw e;
        }
    }

    private static void append(FileChannel log, AuditEntry entry) throws IOException {
        ByteBuffer last = ByteBuffer.allocate(1);
        boolean torn = log.size() > 0 && log.read(last, log.size() - 1) == 1 && last.get(0) != '\n';
        ByteBuffer line = UTF_8.encode((torn ? "\n" : "") + Json.write(entry) + "\n");
        while (line.hasRemaining()) {
            log.write(line, log.size());
        }
    }

    private static List<Long> versions(Path root) throws IOException {
        try (Stream<Path> files = Files.list(root)) {
            return files.map(file -> RELEASE.matcher(file.getFileName().toString()))
                    .filter(Matcher::matches)
                    .map(name -> Long.valueOf(name.group(1)))
                    .sorted(Comparator.reverseOrder())
                    .toList();
        }
    }

    private static Path file(Path root, long version) {
        return root.resolve("release-" + version + ".json");
    }

    private CompletableFuture<List<String>> read(Work<List<String>> work) {
        return directory == null || !Files.exists(directory)
                ? CompletableFuture.completedFuture(List.of())
                : attempt(work);
    }

    private synchronized <T> CompletableFuture<T> attempt(Work<T> work) {
        if (directory == null) {
            return CompletableFuture.failedFuture(new StoreException(
                    "There is nowhere to keep changes: in headgate.yaml, set history to a directory, or set redis"));
        }
        try {
            return CompletableFuture.completedFuture(work.in(directory));
        } catch (IOException e) {
            return CompletableFuture.failedFuture(new StoreException(
                    "The directory " + directory + " cannot be used; the setting history names another", e));
        }
    }
}
