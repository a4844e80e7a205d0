package dev.headgate.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.headgate.internal.share.Census.Post;
import dev.headgate.internal.share.Census.Row;
import dev.headgate.internal.share.Census.Want;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Carries the rows of a census to {@code census.lua}, and the other nodes' back. */
final class CensusScript {
    private static final Script SCRIPT = Script.load("census.lua");
    private static final byte VERSION = 1;
    private static final int HEAD_BYTES = 9;
    private static final int WANT_BYTES = 17;

    private CensusScript() {}

    static CompletableFuture<List<List<Row>>> run(Transport transport, KeyNames names, Post post) {
        List<byte[]> args = new ArrayList<>();
        args.add(Arrays.copyOfRange(ByteBuffer.allocate(8).putLong(post.node()).array(), 2, 8));
        args.add(Long.toString(post.millis()).getBytes(US_ASCII));
        post.rows().forEach(row -> args.add(write(row)));
        List<String> keys = post.names().stream()
                .map(name -> names.record(post.shard(), name) + ":census")
                .toList();
        return transport
                .eval(SCRIPT, keys, args)
                .thenApply(reply -> reply.stream().map(CensusScript::readAll).toList());
    }

    private static byte[] write(Row row) {
        ByteBuffer out =
                ByteBuffer.allocate(HEAD_BYTES + WANT_BYTES * row.wants().size());
        out.put(VERSION).putFloat((float) row.recent()).putFloat((float) row.margin());
        for (Want want : row.wants()) {
            out.put((byte) want.rank()).putLong(want.tenant()).putInt(want.tenants());
            out.putFloat((float) want.demand());
        }
        return out.array();
    }

    /** A row of a later version is left out. */
    private static List<Row> readAll(Object rows) {
        return ((List<?>) rows)
                .stream()
                        .map(row -> ByteBuffer.wrap((byte[]) row))
                        .filter(in -> in.get(0) == VERSION)
                        .map(CensusScript::read)
                        .toList();
    }

    private static Row read(ByteBuffer in) {
        List<Want> wants = new ArrayList<>();
        in.position(HEAD_BYTES);
        while (in.remaining() >= WANT_BYTES) {
            wants.add(new Want(in.get(), in.getLong(), in.getInt(), in.getFloat()));
        }
        return new Row(in.getFloat(1), in.getFloat(5), wants);
    }
}
