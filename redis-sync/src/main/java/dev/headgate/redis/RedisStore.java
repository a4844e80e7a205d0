package dev.headgate.redis;

import dev.headgate.internal.live.Json;
import dev.headgate.internal.live.Store;
import dev.headgate.live.AuditEntry;
import dev.headgate.live.Release;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Releases and the audit log on the master. A release is published whole, so it reaches nodes by their replica. */
final class RedisStore implements Store {
    private static final Script SCRIPT = Script.load("releases.lua");

    private final OperationScript script;
    private final String channel;

    RedisStore(Transport transport, KeyNames names) {
        script = new OperationScript(transport, SCRIPT, names.ofOperations("stamp", "releases", "audit"));
        channel = names.releaseChannel();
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
