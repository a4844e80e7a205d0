package dev.headgate.internal.live;

import static dev.headgate.internal.live.Store.await;

import dev.headgate.internal.config.Checks;
import dev.headgate.internal.engine.KeyView;
import dev.headgate.internal.live.BlockChange.Written;
import dev.headgate.internal.syntax.AddressRanges;
import dev.headgate.internal.syntax.Durations;
import dev.headgate.internal.syntax.Words;
import dev.headgate.live.Action;
import dev.headgate.live.AuditEntry;
import dev.headgate.live.ConflictException;
import dev.headgate.live.Governance;
import dev.headgate.live.Governance.Block;
import dev.headgate.live.Signature;
import dev.headgate.rule.ConfigException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks each change of the blocks, and stores it with its audit entry in one step. */
final class BlockEditor {
    private static final int MOST_ATTEMPTS = 10;

    /** A key of a rule, or without a rule a range. */
    private record Subject(@Nullable String rule, String text) {
        Written row(Signature by, Instant at, Instant until, Instant keptUntil) {
            boolean key = rule != null;
            var block = new Block(rule, key ? text : null, key ? null : text, by.author(), by.reason(), at, until);
            return new Written(Json.FORMAT, block, keptUntil);
        }

        String id() {
            return BlockChange.id(rule, text);
        }

        @Override
        public String toString() {
            return rule == null ? text : "key \"" + text + "\" of " + rule;
        }
    }

    private final BlockList list;
    private final BiFunction<String, String, KeyView> keys;

    BlockEditor(BlockList list, BiFunction<String, String, KeyView> keys) {
        this.list = list;
        this.keys = keys;
    }

    AuditEntry blockKey(Signature by, String rule, String text, Duration duration) {
        KeyView key = keys.apply(rule, text);
        key.checkWhole(text);
        return change(by, List.of(new Subject(key.rule(), key.text())), checked(duration));
    }

    AuditEntry blockRanges(Signature by, List<String> ranges, Duration duration) {
        return change(by, ranges(ranges), checked(duration));
    }

    /** A key as the list shows it needs no rule, which may be gone or count by something else now. */
    AuditEntry liftKey(Signature by, String rule, String text) {
        await(list.catchUp());
        Subject subject = new Subject(rule, text);
        if (!isBlocked(list.copy().rows().get(subject.id()), list.now())) {
            KeyView key = keys.apply(rule, text);
            subject = new Subject(key.rule(), key.text());
        }
        return change(by, List.of(subject), null);
    }

    AuditEntry liftRanges(Signature by, List<String> ranges) {
        return change(by, ranges(ranges), null);
    }

    private static Duration checked(Duration duration) {
        if (duration.compareTo(Duration.ofSeconds(1)) < 0 || duration.compareTo(Durations.LONGEST) > 0) {
            throw new ConfigException("duration: must be from 1s to " + Durations.format(Durations.LONGEST));
        }
        return duration.truncatedTo(ChronoUnit.MILLIS);
    }

    private static List<Subject> ranges(List<String> typed) {
        if (typed.isEmpty() || typed.size() > Governance.MOST_RANGES_AT_ONCE) {
            throw new ConfigException(
                    "ranges: give 1 to " + Governance.MOST_RANGES_AT_ONCE + " at once, not " + typed.size());
        }
        return typed.stream()
                .map(range -> new Subject(null, Checks.field("ranges", () -> AddressRanges.canonical(range))))
                .distinct()
                .toList();
    }

    /** Without a duration, it lifts. Changes by other nodes in between only make it start over. */
    private synchronized AuditEntry change(Signature by, List<Subject> subjects, @Nullable Duration duration) {
        for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
            await(list.catchUp());
            BlockList.Copy copy = list.copy();
            Instant now = list.now();
            // A lift must hold at once on a node whose clock is behind.
            Instant until = duration == null ? Instant.EPOCH : now.plus(duration);
            List<Written> rows = new ArrayList<>();
            Map<String, Written> after = new HashMap<>(copy.rows());
            for (Subject subject : subjects) {
                Written before = after.get(subject.id());
                if (duration == null && !isBlocked(before, now)) {
                    throw new ConfigException("There is no block of exactly " + Words.quote(subject.text)
                            + (subject.rule == null ? "" : " under " + subject.rule));
                }
                Written row = before == null
                        ? subject.row(by, now, until, until)
                        : subject.row(
                                by,
                                later(now, before.block().at().plusMillis(1)),
                                until,
                                later(until, before.keptUntil()));
                rows.add(row);
                after.put(row.id(), row);
            }
            long count =
                    after.values().stream().filter(row -> isBlocked(row, now)).count();
            if (duration != null && count > Governance.MOST_BLOCKS) {
                throw new ConfigException(
                        "That would make " + count + " blocks, and the limit is " + Governance.MOST_BLOCKS);
            }
            String summary = (duration == null ? "" : "for " + Durations.format(duration) + ": ")
                    + (subjects.size() == 1 ? "" : subjects.size() + " ranges: ")
                    + subjects.stream().map(Subject::toString).collect(Collectors.joining(", "));
            var entry = LiveRules.entry(now, by, duration == null ? Action.LIFT : Action.BLOCK, null, summary);
            if (await(list.commit(copy.mark(), rows, entry))) {
                return entry;
            }
        }
        throw new ConflictException("Others keep changing the blocks at this very moment. Try again.");
    }

    private static boolean isBlocked(@Nullable Written row, Instant now) {
        return row != null && BlockList.holds(row.block(), now);
    }

    private static Instant later(Instant one, Instant other) {
        return Collections.max(List.of(one, other));
    }
}
