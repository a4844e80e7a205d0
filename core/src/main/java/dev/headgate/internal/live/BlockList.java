package dev.headgate.internal.live;

import dev.headgate.internal.live.BlockChange.Written;
import dev.headgate.internal.window.Keys;
import dev.headgate.live.Action;
import dev.headgate.live.AuditEntry;
import dev.headgate.live.Governance.Block;
import dev.headgate.live.Signature;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A node's copy of the stored blocks. It keeps them in force, and puts back what the store has lost. */
final class BlockList {
    /** The rows by id, all of the store's at this mark and maybe later ones. */
    record Copy(String mark, Map<String, Written> rows) {}

    private final Store store;
    private final RuleUpdates.NodeServices node;
    private final AtomicBoolean comparing = new AtomicBoolean();
    private volatile Copy copy = new Copy("", Map.of());
    private Instant firstEnd = Instant.MAX;

    BlockList(Store store, RuleUpdates.NodeServices node) {
        this.store = store;
        this.node = node;
        store.listenForBlocks(json -> node.thread()
                .execute(() -> Json.readAll(List.of(json), BlockChange.class).forEach(this::adopt)));
    }

    Copy copy() {
        return copy;
    }

    Instant now() {
        return Instant.ofEpochMilli(node.clock().epochMillis());
    }

    /** Newest first. */
    List<Block> inForce() {
        return holding()
                .sorted(Comparator.comparing(Block::at).reversed().thenComparing(block -> BlockChange.id(block)))
                .toList();
    }

    private Stream<Block> holding() {
        Instant now = now();
        return copy.rows.values().stream().map(Written::block).filter(block -> holds(block, now));
    }

    static boolean holds(Block block, Instant now) {
        return block.until().isAfter(now);
    }

    /** Reads the store's rows if it has others than this node, and mends either side's gaps. */
    CompletableFuture<Void> catchUp() {
        String known = copy.mark;
        return store.blocks(known)
                .thenComposeAsync(
                        stored -> stored.get(0).equals(known)
                                ? CompletableFuture.completedFuture(null)
                                : reconcile(
                                        stored.get(0), Json.readAll(stored.subList(1, stored.size()), Written.class)),
                        node.thread());
    }

    /** Catches up unless the store has this node's mark. A round that fails is repeated at the next call. */
    void compare(String storedMark) {
        if (!storedMark.equals(copy.mark) && comparing.compareAndSet(false, true)) {
            var _ = catchUp().whenComplete((done, failure) -> comparing.set(false));
        }
    }

    /** Stores rows with their audit entry, unless the store has moved on from {@code base}. */
    CompletableFuture<Boolean> commit(String base, List<Written> rows, AuditEntry entry) {
        Instant now = now();
        Set<String> written = rows.stream().map(Written::id).collect(Collectors.toSet());
        List<String> dropped = copy.rows.values().stream()
                .filter(row -> !row.keptUntil().isAfter(now) && !written.contains(row.id()))
                .map(Written::id)
                .toList();
        String mark = Long.toString(ThreadLocalRandom.current().nextLong(Long.MAX_VALUE));
        var change = new BlockChange(Json.FORMAT, base, mark, rows, dropped);
        return store.commit(change, entry)
                .thenApplyAsync(
                        stored -> {
                            if (stored) {
                                adopt(change);
                            }
                            return stored;
                        },
                        node.thread());
    }

    /** A block ends by the clock. This only takes it out of the requests' way. */
    synchronized void sweep() {
        if (!firstEnd.isAfter(now())) {
            enforce();
        }
    }

    private synchronized CompletableFuture<Void> reconcile(String mark, List<Written> stored) {
        Instant now = now();
        Map<String, Written> ahead = new HashMap<>(copy.rows);
        ahead.values().removeIf(row -> !row.keptUntil().isAfter(now));
        Map<String, Written> rows = new HashMap<>(ahead);
        for (Written row : stored) {
            if (merge(rows, row)) {
                ahead.remove(row.id());
            }
        }
        // Until the store has it all again, the marks must differ.
        copy = new Copy(ahead.isEmpty() ? mark : "ahead", rows);
        enforce();
        if (ahead.isEmpty()) {
            return CompletableFuture.completedFuture(null);
        }
        var restorer = new Signature(node.name(), "The store had lost blocks");
        var entry = LiveRules.entry(
                now, restorer, Action.RESTORE, null, "Put back " + ahead.size() + ", lifted ones included");
        return commit(mark, List.copyOf(ahead.values()), entry).thenRun(() -> {});
    }

    /** Changes may come twice, or out of order. After a gap the mark stays behind, so the store is read again. */
    private synchronized void adopt(BlockChange change) {
        Instant now = now();
        Map<String, Written> rows = new HashMap<>(copy.rows);
        change.dropped()
                .forEach(id ->
                        rows.computeIfPresent(id, (same, row) -> row.keptUntil().isAfter(now) ? row : null));
        change.rows().forEach(row -> merge(rows, row));
        copy = new Copy(change.base().equals(copy.mark) ? change.mark() : copy.mark, rows);
        enforce();
    }

    /** Returns whether the row holds. */
    private static boolean merge(Map<String, Written> rows, Written row) {
        Written known = rows.get(row.id());
        boolean holds = known == null || !known.block().at().isAfter(row.block().at());
        if (holds) {
            rows.put(row.id(), row);
        }
        return holds;
    }

    private void enforce() {
        Map<String, Map<Object, Long>> keys = new HashMap<>();
        Map<String, Long> ranges = new HashMap<>();
        firstEnd = Instant.MAX;
        for (Block block : holding().toList()) {
            firstEnd = block.until().isBefore(firstEnd) ? block.until() : firstEnd;
            if (block.range() != null) {
                ranges.put(block.range(), block.until().toEpochMilli());
            } else {
                keys.computeIfAbsent(block.rule(), rule -> new HashMap<>())
                        .put(
                                Keys.parse(Objects.requireNonNull(block.key())),
                                block.until().toEpochMilli());
            }
        }
        node.blocks().replace(keys, ranges);
    }
}
