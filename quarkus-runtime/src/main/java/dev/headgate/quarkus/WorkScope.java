package dev.headgate.quarkus;

import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.RequestScoped;
import org.jspecify.annotations.Nullable;

/** Learns that a resource method's work is over from the end of the request scope, which comes however it ended. */
@RequestScoped
public class WorkScope {
    private @Nullable VisitEnd visitEnd;

    void report(VisitEnd to) {
        visitEnd = to;
    }

    @PreDestroy
    void end() {
        if (visitEnd != null) {
            visitEnd.endWork();
        }
    }
}
