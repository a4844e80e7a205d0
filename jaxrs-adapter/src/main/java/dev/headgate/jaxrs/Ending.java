package dev.headgate.jaxrs;

import dev.headgate.http.Visit;

/** Finishes a visit that no servlet filter owns, at the latest moment that the host makes known. */
final class Ending {
    static final String PROPERTY = "dev.headgate.jaxrs.Ending";

    private final Visit visit;
    private final boolean hostReportsEnd;
    private volatile int status = 500;

    Ending(Visit visit, boolean hostReportsEnd) {
        this.visit = visit;
        this.hostReportsEnd = hostReportsEnd;
    }

    void answered(int answer, boolean bodyFollows) {
        status = answer;
        if (!bodyFollows) {
            written();
        }
    }

    /** An event stream outlives the writing of its entity, so the host's word is better if it will come. */
    void written() {
        if (!hostReportsEnd) {
            end();
        }
    }

    void end() {
        visit.finish(status);
    }
}
