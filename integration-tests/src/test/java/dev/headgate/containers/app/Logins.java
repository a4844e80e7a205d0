package dev.headgate.containers.app;

import dev.headgate.containers.rig.Rig;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** A form login at /login and a JSON login at /session. A check lasts until the gate that X-Gate names is open. */
public final class Logins extends HttpServlet {
    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        boolean form = request.getServletPath().equals("/login");
        String[] given = form
                ? new String[] {request.getParameter("username"), request.getParameter("password")}
                : request.getReader()
                        .readLine()
                        .replaceAll("[{}\"]|\\w+\":", "")
                        .split(",", -1);
        Rig.note("checked " + given[0]);
        if (request.getHeader("X-Gate") != null) {
            Rig.arrive(request.getHeader("X-Gate")).join();
        }
        if (given[1].equals("down")) {
            response.sendError(503);
        } else if (!given[1].equals("right")) {
            response.setStatus(form ? 302 : 401);
            response.setHeader("Location", "/login?error");
        } else if (form) {
            response.sendRedirect("/home");
        }
        while (request.getHeader("X-Endless") != null) {
            response.getOutputStream().write(new byte[8192]);
        }
    }
}
