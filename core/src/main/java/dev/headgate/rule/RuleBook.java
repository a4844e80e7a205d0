package dev.headgate.rule;

import java.util.List;

/** The rules of a limiter, to read. They change by an edit of the file or a release, and both are in the audit log. */
public abstract class RuleBook {
    protected RuleBook() {}

    /** The rules in force. While a canary runs, these are the versions for the other keys. */
    public abstract List<Rule> all();

    /** A message for each rule of the file or a release that has no paths, and that nothing has named so far. */
    public abstract List<String> unused();
}
