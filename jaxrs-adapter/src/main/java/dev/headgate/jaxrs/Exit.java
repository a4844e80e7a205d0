package dev.headgate.jaxrs;

import dev.headgate.http.Phase;
import dev.headgate.http.Visit;
import dev.headgate.jaxrs.internal.RestReplies;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.ext.WriterInterceptor;
import jakarta.ws.rs.ext.WriterInterceptorContext;
import java.io.IOException;

/** Charges requests that reached no resource method, writes headers if no filter does, and watches for the end. */
final class Exit implements ContainerResponseFilter, WriterInterceptor {
    private final Enforcement enforcement;

    Exit(Enforcement enforcement) {
        this.enforcement = enforcement;
    }

    @Override
    public void filter(ContainerRequestContext request, ContainerResponseContext response) {
        Visit visit = (Visit) request.getProperty(Visit.ATTRIBUTE);
        if (visit == null) {
            return;
        }
        RestReplies.replace(response, visit.decide(Phase.UNREACHED, enforcement.view(request)));
        // Without an ending, the servlet filter began the visit, and has its headers set.
        Ending begun = (Ending) request.getProperty(Ending.PROPERTY);
        if (begun != null) {
            visit.writeHeaders(response.getHeaders()::putSingle);
        }
        if (visit.needsFinish()) {
            Ending ending = begun != null ? begun : new Ending(visit, true);
            ending.watch(response, "HEAD".equals(request.getMethod()));
        }
    }

    @Override
    public void aroundWriteTo(WriterInterceptorContext context) throws IOException {
        try {
            context.proceed();
        } finally {
            if (context.getProperty(Ending.PROPERTY) instanceof Ending ending) {
                ending.written();
            }
        }
    }
}
