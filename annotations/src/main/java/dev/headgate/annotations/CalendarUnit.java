package dev.headgate.annotations;

/** The period of a quota that follows the calendar. Each begins at midnight in the rule's zone. */
public enum CalendarUnit {
    DAY,
    /** From Monday, unless the key has an anchor. */
    WEEK,
    /** From the 1st, unless the key has an anchor. */
    MONTH
}
