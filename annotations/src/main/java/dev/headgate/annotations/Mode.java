package dev.headgate.annotations;

/** Whether a rule's rejections take effect. */
public enum Mode {
    /** Reject what is over the limit. */
    ENFORCE,
    /** Admit everything, and only count what would have been rejected. */
    SHADOW
}
