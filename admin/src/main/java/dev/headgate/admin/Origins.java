package dev.headgate.admin;

import jakarta.servlet.http.HttpServletRequest;

/** Refuses what a page of another origin makes a browser send, cookies and all. */
final class Origins {
    private Origins() {}

    static void requireSame(HttpServletRequest request) {
        // Browsers send Sec-Fetch-Site only over HTTPS and to localhost. Other clients send neither header.
        String site = request.getHeader("Sec-Fetch-Site");
        String origin = request.getHeader("Origin");
        boolean same = site != null
                ? site.equals("same-origin") || site.equals("none")
                : origin == null || origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.getHeader("Host"));
        if (!same) {
            throw new Problem(403, "Requests from another site are refused");
        }
    }
}
