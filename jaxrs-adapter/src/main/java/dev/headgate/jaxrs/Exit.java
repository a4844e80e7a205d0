package dev.headgate.jaxrs;

import dev.headgate.http.Phase;
import dev.headgate.http.Reply;
import dev.headgate.http.Visit;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.core.MultivaluedMap;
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
        Reply reply = visit.decide(Phase.UNREACHED, enforcement.view(request));
        if (reply != null) {
            replace(response, reply);
        }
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

    private static void replace(ContainerResponseContext response, Reply reply) {
        MultivaluedMap<String, Object> headers = response.getHeaders();
        response.setStatus(reply.status());
        response.setEntity(reply.body());
        headers.clear();
        reply.headers().forEach(headers::putSingle);
    }
}
