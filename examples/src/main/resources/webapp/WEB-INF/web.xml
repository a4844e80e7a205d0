<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0" metadata-complete="true">
  <filter>
    <filter-name>headgate</filter-name>
    <filter-class>dev.headgate.servlet.RateLimitFilter</filter-class>
    <async-supported>true</async-supported>
  </filter>
  <!-- Not /*, so that no rule can ever limit /health and /metrics. -->
  <filter-mapping>
    <filter-name>headgate</filter-name>
    <url-pattern>/api/*</url-pattern>
    <url-pattern>/echo/*</url-pattern>
  </filter-mapping>

  <servlet>
    <servlet-name>api</servlet-name>
    <servlet-class>org.glassfish.jersey.servlet.ServletContainer</servlet-class>
    <init-param>
      <param-name>jakarta.ws.rs.Application</param-name>
      <param-value>dev.headgate.example.ShopApi</param-value>
    </init-param>
    <load-on-startup>1</load-on-startup>
    <async-supported>true</async-supported>
  </servlet>
  <servlet-mapping>
    <servlet-name>api</servlet-name>
    <url-pattern>/api/*</url-pattern>
  </servlet-mapping>

  <servlet>
    <servlet-name>echo</servlet-name>
    <servlet-class>dev.headgate.example.EchoServlet</servlet-class>
    <async-supported>true</async-supported>
  </servlet>
  <servlet-mapping>
    <servlet-name>echo</servlet-name>
    <url-pattern>/echo/*</url-pattern>
  </servlet-mapping>

  <servlet>
    <servlet-name>status</servlet-name>
    <servlet-class>dev.headgate.example.StatusServlet</servlet-class>
  </servlet>
  <servlet-mapping>
    <servlet-name>status</servlet-name>
    <url-pattern>/health</url-pattern>
    <url-pattern>/metrics</url-pattern>
  </servlet-mapping>
</web-app>
