package dev.headgate.containers.app;

import dev.headgate.containers.rig.Rig;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Application;
import java.io.IOException;
import java.util.Set;

/** Answers any page, as a resource or as a servlet, and notes whom it served. */
public final class Pages extends Application {
    @Override
    public Set<Class<?>> getClasses() {
        return Set.of(AsResource.class);
    }

    @Path("{page}")
    public static class AsResource {
        @GET
        public String serve(@QueryParam("user") String user) {
            return Rig.note("served " + user);
        }
    }

    public static final class AsServlet extends HttpServlet {
        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            response.getWriter().print(Rig.note("served " + request.getParameter("user")));
        }
    }
}
