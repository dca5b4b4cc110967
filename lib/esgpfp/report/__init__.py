"""What people read: explanations, descriptions, figures and the PDF report."""
