package dev.headgate.quarkus;

import dev.headgate.jaxrs.internal.OpenApiDocument;
import io.quarkus.arc.Arc;
import io.quarkus.smallrye.openapi.OpenApiFilter;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.OpenAPI;

/** Shows what annotations can answer in the OpenAPI document. Filters of the earlier stages run before there is a limiter. */
@OpenApiFilter(stages = OpenApiFilter.RunStage.RUNTIME_PER_REQUEST)
public final class DocumentFilter implements OASFilter {
    @Override
    public void filterOpenAPI(OpenAPI document) {
        RouterFilter router = Arc.container().instance(RouterFilter.class).get();
        // Quarkus before 3.32 knows no such stage, and calls this at start-up.
        if (router.hasStarted()) {
            // Requests may share one model.
            synchronized (DocumentFilter.class) {
                new OpenApiDocument(document).describeAll(router.resources());
            }
        }
    }
}
