package dev.headgate.internal.live;

import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.internal.rule.RuleSet;
import dev.headgate.internal.rule.RuleSpec;
import dev.headgate.live.Diff;
import java.util.List;
import java.util.function.Consumer;

/** Puts edits of the file in force, and tells the audit log a summary of each. An edit does not wait for the store. */
record FileEdits(LayeredRules book, Reviewer reviewer, Consumer<String> log) {
    /** Throws {@link dev.headgate.rule.ConfigException}, and changes nothing, if the rules are invalid. */
    void apply(List<RuleSpec> rules) {
        RuleSet written = reviewer.rulesUnder(RuleText.NONE);
        RuleSet inForce = book.current();
        book.replace(LayeredRules.Layer.FILE, rules);
        List<Diff.Change> changes = reviewer.changes(written, reviewer.rulesUnder(RuleText.NONE));
        if (!changes.isEmpty()) {
            boolean overridden = !changes.equals(reviewer.changes(inForce, book.current()));
            log.accept((overridden ? "under live rules, " : "") + Summaries.of(changes));
        }
    }
}
