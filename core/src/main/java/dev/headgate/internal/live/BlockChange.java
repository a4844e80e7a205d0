package dev.headgate.internal.live;

import dev.headgate.live.Governance.Block;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One change of the stored blocks.
 *
 * @param base the mark of the blocks that it changes; empty if none were ever stored
 * @param mark a random number that stands for the result
 * @param dropped the ids of rows that no longer matter
 */
public record BlockChange(int format, String base, String mark, List<Written> rows, List<String> dropped) {
    /**
     * The last word on one key or range. Of two, the later holds, so rows can be merged in any order.
     *
     * @param block has ended if it was lifted
     * @param keptUntil when every block that it replaces has ended, so that none can come back from a node's copy
     */
    public record Written(int format, Block block, Instant keptUntil) {
        public Written {
            Objects.requireNonNull(block);
            Objects.requireNonNull(keptUntil);
        }

        public String id() {
            return BlockChange.id(block);
        }
    }

    static String id(Block block) {
        return id(block.rule(), Objects.requireNonNull(block.rule() == null ? block.range() : block.key()));
    }

    static String id(@Nullable String rule, String keyOrRange) {
        return rule == null ? keyOrRange : rule + "|" + keyOrRange;
    }
}
