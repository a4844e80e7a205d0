package dev.headgate.example;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Answers any method with the request's body: something to try rules on. */
public final class EchoServlet extends HttpServlet {
    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        // Never the request's own type, or a browser could be made to run what it posted.
        response.setContentType("application/octet-stream");
        if (request.getContentLengthLong() > 0 || request.getHeader("Transfer-Encoding") != null) {
            request.getInputStream().transferTo(response.getOutputStream());
        }
    }
}
