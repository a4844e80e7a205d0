package dev.headgate.redis;

import dev.headgate.internal.window.Digests;
import java.util.Arrays;
import java.util.List;

/** The names of what one namespace keeps in Redis. Users' text reaches them only as a hash. */
final class KeyNames {
    /** The 1 is the version of the stored format. */
    private static final String PREFIX = "hg1:";

    /** The 1 is the version of the ledgers' format. */
    private static final String LEDGER = ":u1:";

    private static final int HASH_BYTES = 12;
    /** Tags whose cluster slots lie one in each sixteenth of the range, so that any split of it is about even. */
    private static final List<String> TAGS =
            List.of("u0", "qp", "dj", "wz", "d2", "pv", "uh", "iy", "ly", "h9", "uv", "q6", "rz", "qn", "dt", "ha");

    private final String namespace;
    private final List<String> prefixes;

    KeyNames(String namespace) {
        this.namespace = PREFIX + namespace + ':';
        this.prefixes =
                TAGS.stream().map(tag -> this.namespace + '{' + tag + '}').toList();
    }

    /** Matches every key and every channel, as an ACL writes it. */
    String pattern() {
        return namespace + '*';
    }

    String channel() {
        return namespace + "notices";
    }

    /** The script derives it from {@link #channel} in the same way. */
    String totalsChannel() {
        return channel() + ":totals";
    }

    String releaseChannel() {
        return namespace + "releases";
    }

    String blockChannel() {
        return namespace + "blocks";
    }

    /** Returns keys that serve operators. They share a slot, so a release and its audit entry are written together. */
    List<String> ofOperations(String... names) {
        return Arrays.stream(names).map(name -> namespace + "{ops}:" + name).toList();
    }

    /** Returns a key that holds nothing, for scripts that need none: some services refuse a script without one. */
    String checkup() {
        return ofOperations("checkup").get(0);
    }

    /** Returns the keys that every script gets first. */
    List<String> ofShard(int shard) {
        String prefix = prefix(shard);
        return List.of(prefix + ":state", prefix + ":members", prefix + ":notices", prefix + ":expiries");
    }

    String record(int shard, String name) {
        return prefix(shard) + Digests.of(name, HASH_BYTES);
    }

    /** Returns where a key's usage is kept by period. */
    String periods(int shard, String ruleId, String key) {
        return prefix(shard) + LEDGER + Digests.of(ruleId + '\n' + key, HASH_BYTES);
    }

    /** Returns the list of a rule's keys whose periods end in one slot of time. */
    String keyList(int shard, String ruleId, long slot) {
        return prefix(shard) + LEDGER + "keys:" + Digests.of(ruleId, HASH_BYTES) + ':' + slot;
    }

    /** Returns where the number of a node's last deposit is kept. */
    String depositor(int shard, long node) {
        return prefix(shard) + LEDGER + "node:" + Long.toHexString(node);
    }

    /** Marks share a slot, so that one call takes many. */
    String mark(String name) {
        return ofOperations("told:" + Digests.of(name, HASH_BYTES)).get(0);
    }

    static String arrivals(String record) {
        return record + ":arrivals";
    }

    private String prefix(int shard) {
        return prefixes.get(shard);
    }
}
