package dev.headgate.redis;

import dev.headgate.internal.live.BlockChange;
import dev.headgate.internal.live.Json;
import dev.headgate.internal.live.Store;
import dev.headgate.live.AuditEntry;
import dev.headgate.live.Release;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Releases, blocks and the audit log on the master. A change is published whole, so it reaches nodes by their replica. */
final class RedisStore implements Store {
    private static final Script SCRIPT = Script.load("releases.lua");
    private static final Script BLOCKS = Script.load("blocks.lua");

    private final OperationScript script;
    private final OperationScript blocks;
    private final String channel;
    private final String blockChannel;

    RedisStore(Transport transport, KeyNames names) {
        script = new OperationScript(transport, SCRIPT, names.ofOperations("stamp", "releases", "audit"));
        blocks = new OperationScript(transport, BLOCKS, names.ofOperations("blocks", "audit"));
        channel = names.releaseChannel();
        blockChannel = names.blockChannel();
    }

    @Override
    public void listen(Consumer<String> listener) {
        script.transport().subscribe(channel, message -> listener.accept(OperationScript.text(message)));
    }

    @Override
    public CompletableFuture<Boolean> commit(long latestStamp, Release release, AuditEntry entry) {
        return script.run(
                        "commit",
                        latestStamp,
                        release.stamp(),
                        release.version(),
                        Json.write(release),
                        Json.write(entry),
                        KEPT_RELEASES,
                        channel)
                .thenApply(reply -> reply.get(0).equals(1L));
    }

    @Override
    public void listenForBlocks(Consumer<String> listener) {
        blocks.transport().subscribe(blockChannel, message -> listener.accept(OperationScript.text(message)));
    }

    @Override
    public CompletableFuture<Boolean> commit(BlockChange change, AuditEntry entry) {
        List<Object> args = new ArrayList<>(
                List.of("commit", change.base(), change.mark(), Json.write(entry), blockChannel, Json.write(change)));
        change.rows().forEach(row -> args.addAll(List.of(row.id(), Json.write(row))));
        change.dropped().forEach(id -> args.addAll(List.of(id, "")));
        return blocks.run(args.toArray()).thenApply(reply -> reply.get(0).equals(1L));
    }

    @Override
    public CompletableFuture<List<String>> blocks(String knownMark) {
        return blocks.transport()
                .ready()
                .thenCompose(ready -> blocks.run("read", knownMark))
                .thenApply(RedisStore::texts);
    }

    @Override
    public CompletableFuture<Void> append(AuditEntry entry) {
        return script.run("append", Json.write(entry)).thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Void> restore(Collection<Release> releases, List<String> entries, AuditEntry note) {
        List<Object> args = new ArrayList<>(List.of("restore", Json.write(note), KEPT_RELEASES, entries.size()));
        args.addAll(entries);
        releases.forEach(release -> args.addAll(List.of(release.version(), Json.write(release))));
        return script.run(args.toArray()).thenRun(() -> {});
    }

    /** It waits for the subscription, so that no release falls between this read and the first message. */
    @Override
    public CompletableFuture<List<String>> releases(long before, int limit) {
        return script.transport()
                .ready()
                .thenCompose(ready -> script.run("releases", before, limit))
                .thenApply(RedisStore::texts);
    }

    @Override
    public CompletableFuture<List<String>> audit(int skip, int limit) {
        return script.run("audit", skip, skip + (limit - 1L)).thenApply(RedisStore::texts);
    }

    private static List<String> texts(List<Object> reply) {
        return reply.stream().map(OperationScript::text).toList();
    }
}
