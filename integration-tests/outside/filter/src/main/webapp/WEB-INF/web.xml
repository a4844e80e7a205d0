<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
  <filter>
    <filter-name>headgate</filter-name>
    <filter-class>dev.headgate.servlet.RateLimitFilter</filter-class>
    <async-supported>true</async-supported>
  </filter>
  <filter-mapping>
    <filter-name>headgate</filter-name>
    <url-pattern>/*</url-pattern>
  </filter-mapping>
</web-app>
