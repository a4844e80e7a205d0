package dev.headgate.admin;

import static java.util.Locale.ROOT;

import dev.headgate.internal.syntax.Address;
import dev.headgate.internal.syntax.RangeMap;
import dev.headgate.live.Governance.Block;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** A page of the blocks that a search has found, and how many it has found. */
record BlockPage(int total, List<Block> blocks) {
    /** Finds the blocks that contain the text or whose key is like it, and if it is an address, the ranges that hold it. */
    static BlockPage of(List<Block> all, String text, BiPredicate<String, String> keys, long skip, long limit) {
        String wanted = text.strip().toLowerCase(ROOT);
        Set<String> holding = rangesThatHold(Address.ofKey(wanted), all);
        List<Block> found = all.stream()
                .filter(block -> holding.contains(block.range())
                        || (block.rule() != null && block.key() != null && keys.test(block.rule(), block.key()))
                        || Stream.of(block.rule(), block.key(), block.range(), block.author(), block.reason())
                                .anyMatch(field ->
                                        field != null && field.toLowerCase(ROOT).contains(wanted)))
                .toList();
        return new BlockPage(
                found.size(), found.stream().skip(skip).limit(limit).toList());
    }

    private static Set<String> rangesThatHold(Address address, List<Block> all) {
        Set<String> holding = new HashSet<>();
        if (address.isKnown()) {
            RangeMap<String> ranges = RangeMap.of(
                    all.stream().map(Block::range).filter(Objects::nonNull).toList());
            for (RangeMap.Hit<String> hit = ranges.find(address); hit != null; hit = hit.wider()) {
                holding.add(hit.value());
            }
        }
        return holding;
    }
}
