package dev.headgate.jaxrs;

import dev.headgate.jaxrs.internal.OpenApiDocument;
import dev.headgate.jaxrs.internal.Rendezvous;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.OpenAPI;

/**
 * Shows what {@code @RateLimit} can answer in the document of MicroProfile OpenAPI. It is the default of
 * {@code mp.openapi.filter}. If you name a filter of your own there, have its {@code filterOpenAPI} call this one's.
 */
public final class RateLimitOpenApiFilter implements OASFilter {
    @Override
    public void filterOpenAPI(OpenAPI document) {
        Rendezvous.add(new OpenApiDocument(document));
    }
}
