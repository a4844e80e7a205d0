package dev.headgate.admin;

/** Who made a request. The name goes into the audit log. */
record Caller(String name, Role role) {}
